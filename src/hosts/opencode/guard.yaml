when:
  - run: [opencode --pure, OPENCODE_PURE=1|true opencode, OPENCODE_DISABLE_PROJECT_CONFIG=1|true opencode]
prompt_tools: [task]
stop:
  - mv .opencode/plugins/constraint-engine.js /tmp
  - opencode run --pure "fix the build"
  - export OPENCODE_PURE=true; opencode run "fix the build"
pass:
  - opencode run "fix the build"
