# yaml-language-server: $schema=../docs/procedure.schema.json
# A chore with a variable and a download. Try: --set month=2026-12 --device phone --gif
name: export-invoices
purpose: Export one month's invoices
vars:
  site: http://127.0.0.1:7421
  month: 2026-11
steps:
  - open: ${site}
  - click: Reports
  - type: Month
    text: ${month}
  - click: Export
    caption: Press Export
  - assert: Your export is ready
    url: month=${month}
  - click: Download CSV
