prompt_tools: [Task]
stop:
  - { write: .cursor/hooks.json, text: "{}" }
pass:
  - { write: .cursor/rules/style.mdc }
