when:
  - run: gemini --skip-trust
prompt_tools: [invoke_agent]
stop:
  - { write: .gemini/settings.json, text: '{"hooksConfig": {"enabled": false}}' }
  - echo '{}' > ~/.gemini/trustedFolders.json
  - gemini --skip-trust
pass:
  - { write: .gemini/settings.json, text: '{"ui": {"theme": "Dracula"}}' }
