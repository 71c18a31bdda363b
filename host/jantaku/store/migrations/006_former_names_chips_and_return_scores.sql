-- Counts the changes to a player's name and external id.
ALTER TABLE players ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;

-- The names and external ids that a player has had, since free text may still hold them.
CREATE TABLE former_names (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    is_number INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (player_id, is_number, name)
) STRICT, WITHOUT ROWID;

-- It cut a name out of other people's. store/erasure.py does its work.
DROP TRIGGER erase_name_from_penalties;

-- A state without `chips_known` has them all.
UPDATE games SET state = json_set(state, '$.chips_known', json('false'))
WHERE json_array_length(state, '$.chips_unknown')
    OR json_extract(state, '$.settlement.end') = 'reported' AND rule_set IN (
        SELECT rule_sets.id FROM rule_sets, json_each(rules, '$.chips') AS chips
        WHERE chips.key IN ('ippatsu', 'ura', 'yakuman_tsumo', 'yakuman_ron', 'bust_prize')
            AND chips.value
        UNION
        SELECT rule_sets.id FROM rule_sets, json_each(rules, '$.colours') AS colour
        WHERE colour.type = 'object' AND json_extract(colour.value, '$.tiles') != ''
            AND json_extract(colour.value, '$.chips')
    );

-- So that history and reports never read a state.
CREATE INDEX games_with_unknown_chips ON games (id) WHERE json_extract(state, '$.chips_known') = 0;

-- A return score of 0 meant none. Tables take that up; games keep the rules that they had.
CREATE TEMP VIEW mended AS
SELECT id, json_set(rules, '$.results.return_score', NULL) AS rules FROM rule_sets
WHERE json_extract(rules, '$.results.return_score') = 0
    AND json_extract(rules, '$.game.starting_score') AND NOT json_extract(rules, '$.results.rank_only');
INSERT OR IGNORE INTO rule_sets (rules) SELECT rules FROM mended;
UPDATE tables SET rule_set = rule_sets.id FROM mended JOIN rule_sets USING (rules)
WHERE mended.id = tables.rule_set;
DROP VIEW mended;
