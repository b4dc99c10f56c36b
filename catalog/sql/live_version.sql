-- The live version of the game. Its date is UEX's, or else when Station first saw it change.
CREATE OR REPLACE VIEW station_live_version AS
SELECT live AS name, coalesce(
    (
        SELECT max(released_at) FROM station_game_releases AS release
        WHERE release.name = version.live AND release.retired_at IS NULL
          AND released_at <= release.updated_at + interval '1 day'
    ),
    live_changed_at
) AS released_at
FROM station_game_versions AS version
WHERE retired_at IS NULL AND live IS NOT NULL
LIMIT 1
