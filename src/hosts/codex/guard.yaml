when:
  - run: codex
    text: ^--(dangerously-bypass-hook-trust|trust|ignore-user-config)$|^(features\.)?(codex_)?hooks\b.*=|trust_level
  - run: [codex features disable hooks, codex --disable hooks|codex_hooks]
prompt_tools: [spawn_agent, send_input]
stop:
  - rm -r .codex
  - { write: ~/.codex/config.toml, text: "[features]\nhooks = false" }
  - codex exec -c features.hooks=false "fix the build"
  - codex exec --ignore-user-config "fix the build"
  - codex features disable hooks
  - codex --disable hooks
pass:
  - { write: .codex/config.toml, text: 'model = "gpt-5.5"' }
  - codex exec "explain the hooks in this repository"
