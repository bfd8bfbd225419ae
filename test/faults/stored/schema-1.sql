PRAGMA user_version = 1;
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
REPLACE INTO events VALUES (1, '8eb26372-ca92-411e-aa1a-18ba68c955ce', 1798901048948, '@TOP@/project/.git', 'change', NULL, NULL, '{"what":"thresholds R=4","by":"tester"}');
REPLACE INTO events VALUES (2, 'f2adf590369193969360ec5d2aff6cb5', 1798901049698, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café1`","expected":"nothing that matches run: pip"},"action":"pip install café1","verdict":"deny","call":"a9f8ca2caeca22e15588a989a2cb10d3","digest":"8c8c6c9c4d2460b98b0f82130f7f09ec","countable":false}');
REPLACE INTO events VALUES (3, '7025484c606c1815510c67e9fa8f311c', 1798901049712, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (4, '14f11659a3ebf4e03d562649c46ef678', 1798901049971, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café2`","expected":"nothing that matches run: pip"},"action":"pip install café2","verdict":"deny","call":"4916ba1c6067e194b6303cb193e4690c","digest":"ff388b73391f3ec99a0e8920ec5866d3","countable":false}');
REPLACE INTO events VALUES (5, '7288a2cd8f3e1f47c785f22acc9054fa', 1798901049980, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (6, '47c0368958e4cfdb059a76b00a336712', 1798901050322, '@TOP@/project/.git', 'violation', NULL, 'pip', '{"constraint_id":"pip","statement":"Keep pip","severity":"critical","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `pip install café3`","expected":"nothing that matches run: pip"},"action":"pip install café3","verdict":"deny","call":"96baa704824119dc89e730736d553de3","digest":"4db2adbf6e86d8498654eb9e8eea9fb2","countable":false}');
REPLACE INTO events VALUES (7, '2b96a3af6287557849596336e3c74888', 1798901050332, '@TOP@/project/.git', 'breaker', NULL, 'pip', '{"step":"check"}');
REPLACE INTO events VALUES (8, 'a0d937b5-0f7a-485a-9f2a-5253ec18b5a1', 1798901050891, '@TOP@/project/.git', 'override', NULL, 'curl', '{"reason":"the mirror''s down","duration":7200000,"by":"tester"}');
REPLACE INTO events VALUES (9, '9e26197a0bdfc19325098b625bd5baf1', 1798901051174, '@TOP@/project/.git', 'overridden', NULL, 'curl', '{"action":"curl example.com","reason":"the mirror''s down"}');
REPLACE INTO events VALUES (10, '4ba70286-ce17-4587-a700-7d200754232e', 1798901051785, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"active → retiring","by":"tester"}');
REPLACE INTO events VALUES (11, '6b48692d-6af6-4738-8eeb-25b69ad68759', 1798901052449, '@TOP@/project/.git', 'change', NULL, 'old', '{"what":"retiring → retired","by":"tester"}');
REPLACE INTO events VALUES (12, '1c659635-ae55-4573-9d7b-9f3206e2783d', 1798901053241, '@TOP@/project/.git', 'change', NULL, 'wget', '{"what":"version 1.0.0 → 1.1.0","by":"tester"}');
REPLACE INTO events VALUES (13, '98bd3ada-bd2b-4aad-87dc-bc1ee7be01c1', 1798901053972, '@TOP@/project/.git', 'trust', NULL, 'b4c603722595282e1337f933a86ff752', '{"trusted":true,"by":"tester"}');
REPLACE INTO events VALUES (14, 'f3cda0b3-7298-4b41-9ecb-4c3d2bb6ad03', 1798901054432, '@TOP@/project/.git', 'started', 'stored', '9bf59f6aebe2ff6de7916384b22ac243', '{"did":["{\"read\":[\"README\"]}"],"written":[],"logs":[],"opaque":false,"runs":[]}');
REPLACE INTO events VALUES (15, '72a1e13d8dc818f927870a909ee76670', 1798901054673, '@TOP@/project/.git', 'did', 'stored', '{"read":["README"]}', '{}');
REPLACE INTO events VALUES (16, '81a754cd5e7e00af6e9178d5f88834cb', 1798901055022, '@TOP@/project/.git', 'violation', 'stored', 'wget', '{"constraint_id":"wget","statement":"Keep wget","severity":"important","response":"deny","message":"Do it the other way.","evidence":{"observed":"runs `wget x`","expected":"nothing that matches run: wget"},"action":"wget x","verdict":"deny","host":"claude","call":"f50643cddedd73e070f701ab833b0040","digest":"efe2b05b4a658473172c113894e56af2","countable":true}');
REPLACE INTO events VALUES (17, '528753358fb51462b9beb9a72d75f981', 1798901055235, '@TOP@/project/.git', 'delivery', 'stored', '9cdfee0560b00f1af0065b2cc5a890aa', '{"nth":1}');
REPLACE INTO events VALUES (18, 'bf32fec6564966090dd6bb40722652b4', 1798901055235, '@TOP@/project/.git', 'delivery', 'stored', NULL, '{"nth":0}');
REPLACE INTO events VALUES (19, 'b39fcab3-f867-4021-96cc-075339942506', 1798901055242, '@TOP@/project/.git', 'override', 'stored', 'wget', '{"reason":"for this session","duration":"session","by":"tester"}');
REPLACE INTO events VALUES (20, '607ea0d4-f8a4-47d9-9827-aa41fa934df0', 1798901055249, '@TOP@/project/.git', 'turn', 'stored', NULL, '{}');
REPLACE INTO events VALUES (21, '8160bd3a-7b9e-484d-a23f-806f50c54892', 1798901056132, '@TOP@/project/.git', 'run', NULL, 'true', '{"outcome":"passed","command":"true","dir":"","snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a"}},"disturbed":[]}');
REPLACE INTO events VALUES (22, 'e2a22dd2-91b9-41f4-9152-957f6b09b9f5', 1798901056537, '@TOP@/project/.git', 'approval', NULL, 'review', '{"snapshot":{"head":"34534129940716d148701e2fe3dcddd6ca456b7d","changed":{".claude/constraint-engine.yaml":"a8a695f0e1902ab1ae9915ef14e3166a12d64f5a"}},"by":"tester"}');
