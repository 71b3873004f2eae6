# yaml-language-server: $schema=../docs/procedure.schema.json
# The README's guide is made from this one, by make guide.
# Sending pauses for your approval, unless you pass --trust-site 127.0.0.1:7421.
name: guide
purpose: Remind a customer of an overdue invoice
viewport: 1024x680
vars:
  site: http://127.0.0.1:7421
  customer: Marigold Bakery
steps:
  - open: ${site}
    caption: Open the invoices
  - select: Status
    option: Overdue
    caption: Look only at what is overdue
  - click: Filter
    caption: Two invoices are late
  - click: ${customer}
    caption: Open the one for ${customer}
  - select: Tone
    option: Friendly
    caption: Choose a friendly tone
  - type: Message
    text: A gentle nudge about November's invoice. Thank you!
    caption: Write the message
  - annotate: Send reminder
    text: This waits for your yes
    caption: Nothing is sent until you approve
  - click: Send reminder
    caption: Approved, and sent once
  - wait: Reminder sent
    caption: Done, with a replay to keep
