/** Readers fill `tallies` from the events after `tallied.seq`, so storing an event costs a hook nothing more. */
export const INSIGHT_TABLES = `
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
  INSERT INTO tallied VALUES (0);`;
