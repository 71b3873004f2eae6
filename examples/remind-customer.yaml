# yaml-language-server: $schema=../docs/procedure.schema.json
# The README's guide is made from this one, by make guide.
# Sending pauses for your approval, unless you pass --trust-site 127.0.0.1:7421.
name: guide
purpose: Remind a customer of an overdue invoice
viewport: 1100x690
vars:
  site: http://127.0.0.1:7421
  customer: Marigold Bakery
steps:
  - open: ${site}
  - select: Status
    option: Overdue
  - click: Filter
  - click: ${customer}
    caption: Open the customer's invoice
  - select: Tone
    option: Friendly
  - type: Message
    text: A gentle nudge about November's invoice.
    caption: Write a short message
  - click: Send reminder
  - wait: Reminder sent
    caption: Done. The page says that the reminder was sent.
