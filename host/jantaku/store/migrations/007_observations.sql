CREATE TABLE observations (
    id INTEGER PRIMARY KEY,
    game_id INTEGER NOT NULL REFERENCES games,
    observation TEXT NOT NULL
) STRICT;
CREATE INDEX observations_by_game ON observations (game_id, id);

-- A game on a table resumes from what is booked, with the riichi, debts and signals seen since.
CREATE TEMPORARY TABLE present AS
SELECT games.id AS game_id, games.events, json_extract(memory, '$.seen') AS seen
FROM tables JOIN games ON games.id = json_extract(memory, '$.game_id');

INSERT INTO observations (game_id, observation)
SELECT game_id, json_object(
    'type', 'resumed',
    'at', coalesce(json_extract(seen, '$.now_s'), 0),
    'events', json(events),
    'riichi', json((
        SELECT json_group_array(json_object(
            'type', 'riichi',
            'seat', json_extract(value, '$.seat'),
            'kind', json_extract(value, '$.kind'),
            'at', json_extract(value, '$.at_s')
        )) FROM json_each(seen, '$.stakes') WHERE NOT json_extract(value, '$.withdrawn')
    )),
    'trays', json_extract(seen, '$.trays'),
    'owed', json((
        SELECT iif(json_extract(seen, '$.settling') AND json_type(seen, '$.trays') = 'array', NULL,
            json_group_array(
                value - json_extract(seen, '$.markers[' || key || ']')
                    - json_extract(seen, '$.missing[' || key || ']')
            )
        ) FROM json_each(seen, '$.owed')
    )),
    'lost', json_extract(seen, '$.missing'),
    'asks', json(iif(json_extract(seen, '$.settling') OR json_extract(seen, '$.wrong'), 'true', 'false')),
    'dealt', json(iif(json_array_length(seen, '$.raises_s'), 'true', 'false'))
) FROM present;

INSERT INTO observations (game_id, observation)
SELECT game_id, json_object('type', 'walls', 'at', json_extract(seen, '$.now_s'))
FROM present WHERE json_array_length(seen, '$.raises_s') > 1;

INSERT INTO observations (game_id, observation)
SELECT game_id, json_object(
    'type', 'dealer', 'at', json_extract(seen, '$.now_s'), 'seat', json_extract(seen, '$.dealer_press')
) FROM present WHERE json_type(seen, '$.dealer_press') = 'integer';

DROP TABLE present;
UPDATE tables SET memory = json_remove(memory, '$.seen');
