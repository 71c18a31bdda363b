-- A table that has history is never deleted, since games and journals refer to it.
ALTER TABLE tables ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tables ADD COLUMN settings_revision INTEGER NOT NULL DEFAULT 1;

-- With a wrong payment: what each seat owed when the trays were last seen, and what came of it.
ALTER TABLE notices ADD COLUMN owed TEXT;
ALTER TABLE notices ADD COLUMN outcome TEXT;
CREATE INDEX open_debts ON notices (game_id) WHERE kind = 'wrong_payment' AND outcome IS NULL;
