# yaml-language-server: $schema=../docs/procedure.schema.json
# Pictures and a video for a manual, with private details hidden. Try: DEMO_PASSWORD=demo and --video
name: account-tour
purpose: Show where the account's details are
vars:
  site: http://127.0.0.1:7421
steps:
  - mask: css=.private
  - mask: Northfield Cycles
  - open: ${site}
    caption: These are your invoices
  - spotlight: css=.figures
    caption: The totals are at the top
  - screenshot: totals.png
    of: css=.figures
    scale: 2
  - click: Account
    caption: Open your account
  - include: parts/sign-in.yaml
  - note: The bank account is masked here, in the live view too.
  - annotate: css=.private
    text: Hidden in every picture
  - screenshot: account.png
  - sleep: 1s
