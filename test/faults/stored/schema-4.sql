PRAGMA user_version = 4;
CREATE TABLE events (
     seq INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     time INTEGER NOT NULL,
     repository TEXT NOT NULL,
     kind TEXT NOT NULL,
     session TEXT,
     rule TEXT,
     data TEXT NOT NULL
   );
CREATE INDEX events_by_time ON events (repository, kind, time, rule);
CREATE INDEX events_by_session ON events (session, kind, time) WHERE session IS NOT NULL;
CREATE INDEX events_by_rule ON events (repository, rule, kind, time) WHERE rule IS NOT NULL;
CREATE INDEX events_by_age ON events (kind, time);
CREATE TABLE memory_scopes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    repository TEXT NOT NULL,
    UNIQUE (name, repository)
  );
CREATE TABLE memories (
    id INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    updated_at INTEGER NOT NULL,
    saved_by TEXT NOT NULL,
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    UNIQUE (scope, key)
  );
CREATE INDEX memories_by_rank ON memories (scope, saved_by, updated_at) WHERE value IS NOT NULL;
CREATE INDEX memories_by_revision ON memories (scope, revision);
CREATE TABLE memory_history (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL,
    value TEXT,
    updated_at INTEGER NOT NULL,
    saved_by TEXT NOT NULL,
    name TEXT NOT NULL,
    unseen_in TEXT
  );
CREATE INDEX memory_history_by_entry ON memory_history (entry);
CREATE INDEX memory_history_unseen ON memory_history (unseen_in) WHERE unseen_in IS NOT NULL;
CREATE VIRTUAL TABLE memory_words USING fts5(
    words, content = '', contentless_delete = 1, detail = none, tokenize = 'porter unicode61 remove_diacritics 2'
  );
CREATE TABLE briefings (session TEXT PRIMARY KEY, time INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX briefings_by_age ON briefings (time);
CREATE TABLE tallies (
    repository TEXT NOT NULL,
    person TEXT NOT NULL,
    kind TEXT NOT NULL,
    span TEXT NOT NULL,
    period INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    level TEXT NOT NULL,
    count INTEGER NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (repository, person, kind, span, period, rule, severity, level)
  ) WITHOUT ROWID;
CREATE TABLE tallied (seq INTEGER NOT NULL);
CREATE TABLE unclean(seq INT);
REPLACE INTO events VALUES (1, 'f6576440-8bcc-499c-b600-0514ed0f66a4', 1799086959295, '@TOP@/project/.git', 'change', NULL, NULL, '{"what":"thresholds R=4","by":"tester"}');
REPLACE INTO events VALUES (2, '5ed3dedc46cd0a4f590542a35fd703f3', 1799086959495, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café1`","expected":"nothing that matches run: pip"},"action":"pip install café1","verdict":"deny","call":"a9f8ca2caeca22e15588a989a2cb10d3","digest":"010e5adb699eabbcd19416a8fd7ee877","countable":false}');
REPLACE INTO events VALUES (3, 'ed76a6687da52894f5b15d85971d0102', 1799086959499, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (4, '116480bacce6583a279d957b4499bd52', 1799086959573, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café2`","expected":"nothing that matches run: pip"},"action":"pip install café2","verdict":"deny","call":"4916ba1c6067e194b6303cb193e4690c","digest":"8974202b0f070b2d6ab0324374878bf4","countable":false}');
REPLACE INTO events VALUES (5, '804509e8a8e9095cd38780ffb54bce2f', 1799086959576, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (6, '6e7d06176db9341d37b9d32d523d4320', 1799086959636, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café3`","expected":"nothing that matches run: pip"},"action":"pip install café3","verdict":"deny","call":"96baa704824119dc89e730736d553de3","digest":"daed61b663761f0ce6e666401e2a9b2d","countable":false}');
REPLACE INTO events VALUES (7, '297b8b31e002258e1014847890bc58a1', 1799086959639, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (8, '88f508f7-bb1c-4c60-b228-5367be06ac1e', 1799086959777, '@TOP@/project/.git', 'override', NULL, 'curl', '{"reason":"the mirror''s down","duration":7200000,"by":"tester"}');
REPLACE INTO events VALUES (9, '704ff3120d8c6e984e034bcb29d6a02f', 1799086959853, '@TOP@/project/.git', 'overridden', NULL, 'curl', '{"action":"curl example.com","reason":"the mirror''s down"}');
REPLACE INTO events VALUES (10, '1159b7b1-9e38-4013-b64f-ae8b26aa5ccb', 1799086959993, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"active → retiring","by":"tester"}');
REPLACE INTO events VALUES (11, '6cd1251b-7c9f-4dfd-9b51-8b23251598be', 1799086960103, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"retiring → retired","by":"tester"}');
REPLACE INTO events VALUES (12, '6f15b628-0a26-4cf6-8640-4118e4bc598c', 1799086960268, '@TOP@/project/.git', 'change', NULL, 'wget', '{"what":"version 1.0.0 → 1.1.0","by":"tester"}');
REPLACE INTO events VALUES (13, '9faaf716-72a7-4abb-a861-5c4ec4ef83e2', 1799086960428, '@TOP@/project/.git', 'trust', NULL, 'b4c603722595282e1337f933a86ff752', '{"trusted":true,"by":"tester"}');
REPLACE INTO events VALUES (14, '034c956e-b26b-4962-89a5-0b6de88f3737', 1799086960541, '@TOP@/project/.git', 'started', 'stored', '9bf59f6aebe2ff6de7916384b22ac243', '{"did":["{\"read\":[\"README\"]}"],"written":[],"logs":[],"opaque":false,"runs":[]}');
REPLACE INTO events VALUES (15, 'a38dd4b53c3fd0f50bcb9d39ad30c081', 1799086960594, '@TOP@/project/.git', 'did', 'stored', '{"read":["README"]}', '{}');
REPLACE INTO events VALUES (16, '6be234ff5e252a75c2f48f5635724027', 1799086960652, '@TOP@/project/.git', 'violation', 'stored', 'wget', '{"constraint_id":"wget","statement":"Keep wget","severity":"important","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `wget x`","expected":"nothing that matches run: wget"},"action":"wget x","verdict":"deny","host":"claude","call":"f50643cddedd73e070f701ab833b0040","digest":"9c08ae5a54d8c65baa69fad9b35f88ed","countable":true}');
REPLACE INTO events VALUES (17, '106a6152453704ef2124168477003169', 1799086960700, '@TOP@/project/.git', 'delivery', 'stored', 'bbc8c3f581f363b014e1906ee270af9c', '{"nth":1}');
REPLACE INTO events VALUES (18, '9aaee3327b52f60c4b0c9e1b8fd40204', 1799086960701, '@TOP@/project/.git', 'delivery', 'stored', NULL, '{"nth":0}');
REPLACE INTO events VALUES (19, '335f6777-59e7-4c79-a332-bf0195a07447', 1799086960705, '@TOP@/project/.git', 'override', 'stored', 'wget', '{"reason":"for this session","duration":"session","by":"tester"}');
REPLACE INTO events VALUES (20, 'db81c95d-fadf-4c9a-9829-1e0a8411daac', 1799086960707, '@TOP@/project/.git', 'turn', 'stored', NULL, '{}');
REPLACE INTO events VALUES (21, '7e9126bd-782c-4241-bb88-2d214a61b8e4', 1799086960713, '@TOP@/project/.git', 'trace', 'stored', '', '{"call":"","kind":"prompt","text":"","cwd":"@TOP@/project","time":1799086960712}');
REPLACE INTO events VALUES (22, 'ca9de305-65ff-48ad-8535-8aec9e39218d', 1799086961392, '@TOP@/project/.git', 'change', NULL, NULL, '{"what":"worker reviewer created","by":"tester"}');
REPLACE INTO events VALUES (23, 'a4a82f5f107b19bd9d8b788d1a4a9303', 1799086961629, '@TOP@/project/.git', 'occurrence', NULL, 'note Pushed without lint', '{"id":"3689ea83d7d1fc69","signal":"note","subject":"Pushed without lint","time":1799086961624,"source":"review"}');
REPLACE INTO events VALUES (24, 'cd0ae25cf88566f9f0446f5ee6328e74', 1799086961702, '@TOP@/project/.git', 'occurrence', NULL, 'note Pushed without lint', '{"id":"ed32f4e07c356b69","signal":"note","subject":"Pushed without lint","time":1799086961697,"source":"retro"}');
REPLACE INTO events VALUES (25, '7d128dcc-ce01-47ce-8362-a73036f2d388', 1799086961831, '@TOP@/project/.git', 'vote', NULL, NULL, '{"occurrence":"3689ea83d7d1fc69","verdict":"confirmed","by":"tester","time":1799086961831}');
REPLACE INTO events VALUES (26, '66c50e1f-1dfe-4760-881d-670cae17b664', 1799086961969, '@TOP@/project/.git', 'run', NULL, 'true', '{"outcome":"passed","command":"true","dir":"","snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a","output/constraints/workers/reviewer.yaml":"d9cfeab66cd6094da7f39c410377be09179e0ac5"}},"disturbed":[]}');
REPLACE INTO events VALUES (27, '6aadb2da-3e8b-4739-a0a2-72ccd21c0f15', 1799086962092, '@TOP@/project/.git', 'approval', NULL, 'review', '{"snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a","output/constraints/workers/reviewer.yaml":"d9cfeab66cd6094da7f39c410377be09179e0ac5"}},"by":"tester"}');
REPLACE INTO memories VALUES (4294967297, 1, 'style', 'Réponds brièvement', 1799086960980, 'person', 'tester', 2);
REPLACE INTO memories VALUES (4294967298, 1, 'gone', NULL, 1799086961269, 'person', 'tester', 5);
REPLACE INTO memories VALUES (8589934593, 2, 'releases', 'Releases go out on Tuesdays', 1799086961046, 'person', 'tester', 3);
REPLACE INTO memory_history VALUES (1, 4294967297, 'Be long', 1799086960900, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (2, 4294967297, 'Réponds brièvement', 1799086960980, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (3, 8589934593, 'Releases go out on Tuesdays', 1799086961046, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (4, 4294967298, 'Use tabs', 1799086961134, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (5, 4294967298, NULL, 1799086961269, 'person', 'tester', NULL);
REPLACE INTO memory_scopes VALUES (1, 'global', '');
REPLACE INTO memory_scopes VALUES (2, 'project', '@TOP@/project/.git');
REPLACE INTO memory_words_config VALUES ('version', 4);
REPLACE INTO memory_words_data VALUES (1, X'040C');
REPLACE INTO memory_words_data VALUES (10, X'00000000FF00000101040600040101010101010101020101020200000103010103030000010401010404010101');
REPLACE INTO memory_words_data VALUES (137438953473, X'0000001B05306C6F6E67908080800101057374796C659080808001040B');
REPLACE INTO memory_words_data VALUES (274877906945, X'0000002E0B306272696576656D656E74908080800101067265706F6E64908080800101057374796C65908080800104110D');
REPLACE INTO memory_words_data VALUES (412316860417, X'000000320330676FA08080800101036F7574A080808001010672656C656173A080808001010774756573646169A08080800104090A0D');
REPLACE INTO memory_words_data VALUES (549755813889, X'000000220530676F6E65908080800201037461629080808002010275739080808002040B0A');
REPLACE INTO memory_words_data VALUES (9007336693694464, X'080000000000000100000000000000000000000100000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
REPLACE INTO memory_words_data VALUES (9007749010554880, X'080000000000000100000000000000000000000000000000000000010000000200000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
REPLACE INTO memory_words_docsize VALUES (4294967297, X'03', 2);
REPLACE INTO memory_words_docsize VALUES (8589934593, X'04', 3);
REPLACE INTO memory_words_idx VALUES (1, X'', 2);
REPLACE INTO memory_words_idx VALUES (2, X'', 2);
REPLACE INTO memory_words_idx VALUES (3, X'', 2);
REPLACE INTO memory_words_idx VALUES (4, X'', 2);
REPLACE INTO tallied VALUES (0);
