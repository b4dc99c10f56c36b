-- What a price report means to a player. Every page, command and endpoint reads this view.
-- Each window is partitioned by the good, so asking for one good reads only its rows.
-- catalog/schema.py fills in the ratio and installs this file when it changes. New columns go at the end.
CREATE OR REPLACE VIEW station_offers AS
WITH reports AS NOT MATERIALIZED (
    SELECT *,
        -- A date more than a day after the row was stored is not credible. Every query tests
        -- this on a whole market, where subtracting times is far quicker than adding a day to one.
        greatest(
            CASE WHEN modified - updated_at <= interval '1 day' THEN modified END,
            CASE WHEN date_added - updated_at <= interval '1 day' THEN date_added END
        ) AS reported_at
    FROM (
        SELECT 'commodity' AS market, 'commodity' AS good_kind, commodity_id AS good_id,
               id, uex_id, terminal_id, reported_at AS modified, date_added, updated_at, retired_at,
               price_buy, price_sell, NULL::numeric AS price_rent, price_buy_avg, price_sell_avg,
               scu_buy, scu_sell, scu_sell_avg, scu_sell_stock, status_sell, container_sizes
        FROM station_commodity_prices
        UNION ALL
        SELECT 'raw ore', 'commodity', commodity_id,
               id, uex_id, terminal_id, reported_at, date_added, updated_at, retired_at,
               price_buy, price_sell, NULL, price_buy_avg, price_sell_avg,
               NULL, NULL, NULL, NULL, NULL, '{}'
        FROM station_commodity_raw_prices
        UNION ALL
        SELECT 'fuel', 'commodity', commodity_id,
               id, uex_id, terminal_id, reported_at, date_added, updated_at, retired_at,
               price_buy, NULL, NULL, price_buy_avg, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM station_fuel_prices
        UNION ALL
        SELECT 'item', 'item', item_id,
               id, uex_id, terminal_id, reported_at, date_added, updated_at, retired_at,
               price_buy, price_sell, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM station_item_prices
        UNION ALL
        SELECT 'vehicle', 'vehicle', vehicle_id,
               id, uex_id, terminal_id, reported_at, date_added, updated_at, retired_at,
               price_buy, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM station_vehicle_purchase_prices
        UNION ALL
        SELECT 'rental', 'vehicle', vehicle_id,
               id, uex_id, terminal_id, reported_at, date_added, updated_at, retired_at,
               NULL, NULL, price_rent, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM station_vehicle_rental_prices
    ) AS price
    WHERE retired_at IS NULL
), newest_rows AS (
    SELECT DISTINCT ON (good_kind, good_id, terminal_id, market) *
    FROM reports
    ORDER BY good_kind, good_id, terminal_id, market, reported_at DESC NULLS LAST, uex_id DESC
), sides AS (
    SELECT DISTINCT ON (good_kind, good_id, terminal_id, side)
        report.*, side, price, average, repriced_at,
        terminal.is_available_live AS is_live, terminal.max_container_size,
        nullif(greatest(scu_sell, scu_sell_avg), 0) AS evidence,
        -- A subquery for each market is run once, and only if that market is asked for.
        extract(epoch FROM CASE market
            WHEN 'commodity' THEN (SELECT max(reported_at) FROM reports WHERE market = 'commodity')
            WHEN 'raw ore' THEN (SELECT max(reported_at) FROM reports WHERE market = 'raw ore')
            WHEN 'fuel' THEN (SELECT max(reported_at) FROM reports WHERE market = 'fuel')
            WHEN 'item' THEN (SELECT max(reported_at) FROM reports WHERE market = 'item')
            WHEN 'vehicle' THEN (SELECT max(reported_at) FROM reports WHERE market = 'vehicle')
            WHEN 'rental' THEN (SELECT max(reported_at) FROM reports WHERE market = 'rental')
        END - reported_at)::float8 / 86400 AS days_behind,
        -- Why the price no longer stands, whatever it is.
        CASE
            WHEN NOT terminal.is_available_live THEN 'not live'
            WHEN report.id IN (SELECT row_id FROM station_unlisted_rows)
              OR terminal_id IN (SELECT row_id FROM station_unlisted_rows)
              OR good_id IN (SELECT row_id FROM station_unlisted_rows) THEN 'unlisted'
            -- catalog/repricing.py finds the repriced goods during each sync.
            WHEN reported_at < repriced_at THEN 'repriced'
        END AS withdrawn
    FROM newest_rows AS report
    JOIN station_terminals terminal ON terminal.id = terminal_id AND terminal.retired_at IS NULL
    LEFT JOIN station_repricings USING (good_id),
    LATERAL (
        VALUES ('buy', price_buy, price_buy_avg),
               ('sell', price_sell, price_sell_avg),
               ('rent', price_rent, NULL)
    ) AS deal (side, price, average)
    WHERE price > 0
    ORDER BY good_kind, good_id, terminal_id, side, reported_at DESC NULLS LAST, market
), aged AS (
    SELECT *, withdrawn IS NULL AND is_stale IS NOT TRUE AS is_reference
    FROM sides, LATERAL (
        SELECT days_behind > CASE good_kind WHEN 'commodity' THEN 15 ELSE 60 END AS is_stale
    ) AS age
), compared AS (
    SELECT *,
        array_agg(price) FILTER (WHERE is_reference) OVER by_price AS prices,
        row_number() OVER by_price AS own_place,
        count(*) FILTER (WHERE is_reference) OVER by_price - is_reference::integer AS others,
        array_agg(evidence) FILTER (WHERE is_live AND evidence > 0) OVER by_evidence AS evidences
    FROM aged
    WINDOW by_price AS (
        PARTITION BY good_kind, good_id, side, market ORDER BY is_reference DESC, price
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    ), by_evidence AS (
        PARTITION BY good_kind, good_id, side ORDER BY evidence
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
), judged AS (
    SELECT *,
        -- Each subscript steps over this offer's own place in the sorted prices.
        CASE
            WHEN others >= 3 THEN (
                prices[(others + 1) / 2 + ((others + 1) / 2 >= own_place)::integer]
                + prices[others / 2 + 1 + (others / 2 + 1 >= own_place)::integer]
            ) / 2
            -- To be far from both of two prices is to be far from the better.
            WHEN others = 2 AND side = 'sell' THEN prices[2 + (2 >= own_place)::integer]
            WHEN others = 2 THEN prices[1 + (1 >= own_place)::integer]
            -- Its own last price, or else its average. A last price is needed only if this report
            -- moved away from it, so any other offer that has one is its own reference or has none.
            ELSE coalesce(
                (
                    SELECT CASE
                        WHEN is_correction OR moved_at < offer.reported_at THEN offer.price
                        WHEN move.price = offer.price THEN old_price
                        ELSE offer.price
                    END
                    FROM station_price_moves AS move
                    WHERE (move.good_id, move.terminal_id, move.market, move.side)
                        = (offer.good_id, offer.terminal_id, offer.market, offer.side)
                    ORDER BY moved_at DESC, move.id DESC LIMIT 1
                ),
                CASE WHEN average <> price AND NOT EXISTS (
                    SELECT FROM station_commodity_price_history AS past
                    WHERE (past.commodity_id, past.terminal_id) = (offer.good_id, offer.terminal_id)
                      AND offer.market = 'commodity' AND past.reported_at < offer.reported_at
                      AND CASE side WHEN 'buy' THEN past.price_buy ELSE past.price_sell END > 0
                ) THEN average END
            )
        END AS reference,
        evidences[3 * cardinality(evidences) / 4 + 1] AS upper_quartile,
        CASE
            WHEN side <> 'sell' THEN CASE WHEN scu_buy IS NULL THEN 'unknown' ELSE 'reported' END
            WHEN status_sell = 7 THEN 'full'
            WHEN status_sell BETWEEN 2 AND 6 AND scu_sell > 0 THEN 'reported'
            WHEN evidences IS NOT NULL THEN 'estimated'
            ELSE 'unknown'
        END AS basis
    FROM compared AS offer
), measured AS (
    SELECT *,
        CASE
            WHEN basis = 'unknown' THEN NULL
            WHEN basis = 'full' THEN 0
            WHEN side = 'buy' THEN greatest(floor(scu_buy), 0)
            WHEN basis = 'reported' THEN greatest(floor(scu_sell - scu_sell_stock), 0)
            ELSE floor(greatest(evidence, upper_quartile))
        END::bigint AS scu
    FROM judged
)
SELECT
    good_kind, good_id,
    coalesce(commodity.uex_id, item.uex_id, vehicle.uex_id) AS good_uex_id,
    coalesce(commodity.name, item.name, vehicle.name) AS good,
    terminal_id, terminal.uex_id AS terminal_uex_id, terminal.name AS terminal,
    coalesce(station.name, outpost.name, city.name, poi.name) AS place,
    market, side, price, offer.scu, basis,
    CASE
        WHEN offer.container_sizes = '{}' AND offer.max_container_size IS NOT NULL THEN ARRAY(
            SELECT size FROM unnest(ARRAY[1, 2, 4, 8, 16, 24, 32]) AS size
            WHERE size <= offer.max_container_size
        )
        ELSE coalesce(offer.container_sizes, '{}')
    END AS container_sizes,
    reported_at, now() - reported_at AS age, days_behind,
    CASE
        WHEN withdrawn IS NOT NULL THEN withdrawn
        WHEN CASE side
            WHEN 'sell' THEN price > reference * $suspect_ratio
            WHEN 'buy' THEN price * $suspect_ratio < reference
        END IS TRUE AND NOT EXISTS ( -- A price that moved in a repricing is not suspect.
            SELECT FROM station_price_moves AS move
            WHERE (move.good_id, move.terminal_id, move.market, move.side, move.price)
                = (offer.good_id, offer.terminal_id, offer.market, offer.side, offer.price)
              AND is_repricing AND moved_at >= offer.repriced_at
        ) THEN 'suspect'
        WHEN offer.scu = 0 THEN CASE side WHEN 'buy' THEN 'sold out' ELSE 'full' END
        WHEN is_stale THEN 'stale'
    END AS left_out,
    offer.id AS price_id,
    (reported_at < (SELECT released_at FROM station_live_version)) IS TRUE AS before_patch,
    -- What this offer's next report would be compared with.
    CASE WHEN others >= 2 THEN reference ELSE price END AS usual_price
FROM measured AS offer
JOIN station_terminals terminal ON terminal.id = terminal_id
LEFT JOIN station_space_stations station ON station.id = terminal.space_station_id
LEFT JOIN station_outposts outpost ON outpost.id = terminal.outpost_id
LEFT JOIN station_cities city ON city.id = terminal.city_id
    AND terminal.location_type IS DISTINCT FROM 'space_station'
LEFT JOIN station_pois poi ON poi.id = terminal.poi_id
LEFT JOIN station_commodities commodity ON good_kind = 'commodity' AND commodity.id = good_id
LEFT JOIN station_items item ON good_kind = 'item' AND item.id = good_id
LEFT JOIN station_vehicles vehicle ON good_kind = 'vehicle' AND vehicle.id = good_id
WHERE coalesce(commodity.retired_at, item.retired_at, vehicle.retired_at) IS NULL
