# Play it with: roombrowser play procedure.yaml
version: 1
name: order
purpose: Fill in an order
device: phone
steps:
  - open: http://127.0.0.1:33939/
  - type: textbox "Note"
    text: For Zoë
    caption: Write the note
  - select: combobox "Size"
    option: Large
  - click: link "Account"
