prompt_tools: [runSubagent, search_subagent, explore_subagent, execution_subagent]
stop:
  - { write: .vscode/settings.json, text: '{"chat.useHooks": false}' }
  - { write: .vscode/settings.json, text: '{"chat.hookFilesLocations": {".github/hooks": false}}' }
pass:
  - { write: .vscode/settings.json, text: '{"editor.formatOnSave": true}' }
