when:
  - run:
      - openclaw plugins disable|uninstall|enable constraint-engine
      - openclaw config set|unset plugins.entries.constraint-engine*|plugins.enabled|plugins.allow|plugins.deny
prompt_tools: [sessions_spawn, sessions_send]
stop:
  - { write: .openclaw/extensions/constraint-engine/index.js }
  - openclaw plugins disable constraint-engine
