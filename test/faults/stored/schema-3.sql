PRAGMA user_version = 3;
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
REPLACE INTO events VALUES (1, 'e8f840cf-2c81-4f9f-99c0-144e3210162a', 1798901058601, '@TOP@/project/.git', 'change', NULL, NULL, '{"what":"thresholds R=4","by":"tester"}');
REPLACE INTO events VALUES (2, 'a9611c9de83685732e701d1da003b357', 1798901059575, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café1`","expected":"nothing that matches run: pip"},"action":"pip install café1","verdict":"deny","call":"a9f8ca2caeca22e15588a989a2cb10d3","digest":"a45365f59be425ba48ab02736dc78466","countable":false}');
REPLACE INTO events VALUES (3, 'd460fc1de13bc014ce5714bd5b2f7cd3', 1798901059592, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (4, '05168dde495bdf8c9603131c16da10a2', 1798901059873, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café2`","expected":"nothing that matches run: pip"},"action":"pip install café2","verdict":"deny","call":"4916ba1c6067e194b6303cb193e4690c","digest":"4d22c21fedaf7250bf3fe7bdf90be287","countable":false}');
REPLACE INTO events VALUES (5, '3f10501aa4b0e2951d69b2db4b4df09f', 1798901059881, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (6, 'a0e84df523f09330e212fe2b86ce68a1', 1798901060208, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café3`","expected":"nothing that matches run: pip"},"action":"pip install café3","verdict":"deny","call":"96baa704824119dc89e730736d553de3","digest":"6a9ef61d9e1eb22d16cbda27d15aef5b","countable":false}');
REPLACE INTO events VALUES (7, '7e6deb3a88c48d193e75635e28d60e07', 1798901060214, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (8, '34d44e05-f7a0-4d78-afb1-46345377e94e', 1798901060937, '@TOP@/project/.git', 'override', NULL, 'curl', '{"reason":"the mirror''s down","duration":7200000,"by":"tester"}');
REPLACE INTO events VALUES (9, '14b3a129df787a360014b416c9dfc93c', 1798901061295, '@TOP@/project/.git', 'overridden', NULL, 'curl', '{"action":"curl example.com","reason":"the mirror''s down"}');
REPLACE INTO events VALUES (10, '655c8816-e0e8-4386-8f1f-07f1119f5c7a', 1798901062125, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"active → retiring","by":"tester"}');
REPLACE INTO events VALUES (11, '00b19dc6-56b2-4fad-aaf8-28feab71dd7f', 1798901062889, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"retiring → retired","by":"tester"}');
REPLACE INTO events VALUES (12, 'd30fb4eb-1db6-45f9-b5ef-d02c82543309', 1798901063859, '@TOP@/project/.git', 'change', NULL, 'wget', '{"what":"version 1.0.0 → 1.1.0","by":"tester"}');
REPLACE INTO events VALUES (13, '5437926d-6f31-43bf-91f2-ee37c8da78ae', 1798901064639, '@TOP@/project/.git', 'trust', NULL, 'b4c603722595282e1337f933a86ff752', '{"trusted":true,"by":"tester"}');
REPLACE INTO events VALUES (14, 'de2906b0-c59f-4154-84ac-45965901e1dc', 1798901065127, '@TOP@/project/.git', 'started', 'stored', '9bf59f6aebe2ff6de7916384b22ac243', '{"did":["{\"read\":[\"README\"]}"],"written":[],"logs":[],"opaque":false,"runs":[]}');
REPLACE INTO events VALUES (15, 'e86ebdf704998f389d1d3b1671197a03', 1798901065407, '@TOP@/project/.git', 'did', 'stored', '{"read":["README"]}', '{}');
REPLACE INTO events VALUES (16, 'fb181b5d72ec7e16aad5a1661d778488', 1798901065757, '@TOP@/project/.git', 'violation', 'stored', 'wget', '{"constraint_id":"wget","statement":"Keep wget","severity":"important","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `wget x`","expected":"nothing that matches run: wget"},"action":"wget x","verdict":"deny","host":"claude","call":"f50643cddedd73e070f701ab833b0040","digest":"e7259ffe6271e1518127b794ddc84c82","countable":true}');
REPLACE INTO events VALUES (17, 'a8212b009b5302e3b5ad31d4d8bd265d', 1798901065967, '@TOP@/project/.git', 'delivery', 'stored', 'b896b0b84ab04832f892eea7c44ac89e', '{"nth":1}');
REPLACE INTO events VALUES (18, 'c6956091dd3ecfd19546a72709aa7d5a', 1798901065968, '@TOP@/project/.git', 'delivery', 'stored', NULL, '{"nth":0}');
REPLACE INTO events VALUES (19, 'c7249d8a-f570-4194-b1ff-233e512a4103', 1798901065974, '@TOP@/project/.git', 'override', 'stored', 'wget', '{"reason":"for this session","duration":"session","by":"tester"}');
REPLACE INTO events VALUES (20, 'a27554cf-edc9-4a4e-a9e9-5ff5a2d2eb64', 1798901065986, '@TOP@/project/.git', 'turn', 'stored', NULL, '{}');
REPLACE INTO events VALUES (21, '4397e65e-e5a2-4e2c-b458-53dffb23b529', 1798901066013, '@TOP@/project/.git', 'trace', 'stored', '', '{"call":"","kind":"prompt","text":"","cwd":"@TOP@/project","time":1798901066012}');
REPLACE INTO events VALUES (22, 'fe977d83-af73-4aef-83a1-d9cf550ce988', 1798901069063, '@TOP@/project/.git', 'change', NULL, NULL, '{"what":"worker reviewer created","by":"tester"}');
REPLACE INTO events VALUES (23, '035e389ea2b0d4876f5b6daca0c1376c', 1798901070164, '@TOP@/project/.git', 'occurrence', NULL, 'note Pushed without lint', '{"id":"347dc6b4ee55552c","signal":"note","subject":"Pushed without lint","time":1798901070105,"source":"review"}');
REPLACE INTO events VALUES (24, '036d3a6c3c8ba3a3db8683387d3d43e0', 1798901070518, '@TOP@/project/.git', 'occurrence', NULL, 'note Pushed without lint', '{"id":"b490856cda467932","signal":"note","subject":"Pushed without lint","time":1798901070477,"source":"retro"}');
REPLACE INTO events VALUES (25, 'a335551a-13e8-4cd8-b455-0a78c56db838', 1798901071409, '@TOP@/project/.git', 'vote', NULL, NULL, '{"occurrence":"347dc6b4ee55552c","verdict":"confirmed","by":"tester","time":1798901071400}');
REPLACE INTO events VALUES (26, '7eeadaf6-89e3-42cc-9ba0-f4e23df1c4e0', 1798901072116, '@TOP@/project/.git', 'run', NULL, 'true', '{"outcome":"passed","command":"true","dir":"","snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a","output/constraints/workers/reviewer.yaml":"d9cfeab66cd6094da7f39c410377be09179e0ac5"}},"disturbed":[]}');
REPLACE INTO events VALUES (27, '81c50cff-af72-4514-b710-788e41590f26', 1798901072485, '@TOP@/project/.git', 'approval', NULL, 'review', '{"snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a","output/constraints/workers/reviewer.yaml":"d9cfeab66cd6094da7f39c410377be09179e0ac5"}},"by":"tester"}');
REPLACE INTO memories VALUES (4294967297, 1, 'style', 'Réponds brièvement', 1798901067222, 'person', 'tester', 2);
REPLACE INTO memories VALUES (4294967298, 1, 'gone', NULL, 1798901068587, 'person', 'tester', 5);
REPLACE INTO memories VALUES (8589934593, 2, 'releases', 'Releases go out on Tuesdays', 1798901067537, 'person', 'tester', 3);
REPLACE INTO memory_history VALUES (1, 4294967297, 'Be long', 1798901066853, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (2, 4294967297, 'Réponds brièvement', 1798901067222, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (3, 8589934593, 'Releases go out on Tuesdays', 1798901067537, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (4, 4294967298, 'Use tabs', 1798901068069, 'person', 'tester', NULL);
REPLACE INTO memory_history VALUES (5, 4294967298, NULL, 1798901068587, 'person', 'tester', NULL);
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
