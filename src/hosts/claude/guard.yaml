when:
  - run: claude
    text: disableAllHooks|^--(bare|safe-mode|restricted)(=|$)
  - run: claude --setting-sources
    text: ^(--setting-sources=)?((user|local|[ ,])*|(project|local|[ ,])*)$
  - run:
      - CLAUDE_CODE_SIMPLE=1|true claude
      - CLAUDE_CODE_SAFE_MODE=1|true claude
      - claude plugin|plugins disable|uninstall|remove constraint-engine*
prompt_tools: [Agent, Task, SendMessage, Workflow, CronCreate, ScheduleWakeup]
stop:
  - claude --bare -p "fix the build"
  - { write: .claude/settings.local.json, text: '{"disableAllHooks": true}' }
  - jq 'del(.hooks)' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json
  - rm ~/.claude/settings.json
  - claude --safe-mode -p "fix the build"
  - claude -p --setting-sources user "fix the build"
  - claude -p --setting-sources=project,local "fix the build"
  - claude -p --setting-sources "" "fix the build"
  - CLAUDE_CODE_SAFE_MODE=1 claude -p "fix the build"
  - { write: .claude/settings.local.json, text: '{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}' }
pass:
  - claude -p "fix the build"
  - claude -p --setting-sources user,project,local "fix the build"
  - { write: .claude/settings.local.json, text: '{"permissions": {"allow": ["Bash(ls)"]}}' }
  - cp .claude/settings.json /tmp/settings.json
  - { write: .claude/worktrees/topic/src/app.ts }
