-- What a price report means to a player. Every page, command and endpoint reads this view.
-- Each window is partitioned by the good, so asking for one good reads only its rows.
CREATE VIEW station_offers AS
WITH reports AS NOT MATERIALIZED (
    SELECT *,
        -- A date more than a day after the row was stored is not credible.
        greatest(
            CASE WHEN modified <= updated_at + interval '1 day' THEN modified END,
            CASE WHEN date_added <= updated_at + interval '1 day' THEN date_added END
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
        report.*, side, price, average,
        terminal.is_available_live AS is_live, terminal.max_container_size,
        nullif(greatest(scu_sell, scu_sell_avg), 0) AS evidence
    FROM newest_rows AS report
    JOIN station_terminals terminal ON terminal.id = terminal_id AND terminal.retired_at IS NULL,
    LATERAL (
        VALUES ('buy', price_buy, price_buy_avg),
               ('sell', price_sell, price_sell_avg),
               ('rent', price_rent, NULL)
    ) AS deal (side, price, average)
    WHERE price > 0
    ORDER BY good_kind, good_id, terminal_id, side, reported_at DESC NULLS LAST, market
), compared AS (
    SELECT *,
        array_agg(price) FILTER (WHERE is_live) OVER by_price AS prices,
        row_number() OVER by_price AS own_place,
        count(*) FILTER (WHERE is_live) OVER by_price - is_live::integer AS others,
        array_agg(evidence) FILTER (WHERE is_live AND evidence > 0) OVER by_evidence AS evidences
    FROM sides
    WINDOW by_price AS (
        PARTITION BY good_kind, good_id, side, market ORDER BY is_live DESC, price
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    ), by_evidence AS (
        PARTITION BY good_kind, good_id, side ORDER BY evidence
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
), judged AS (
    SELECT *,
        -- The median of the other terminals' prices: step over this one's place in the list.
        CASE WHEN others < 3 THEN average ELSE (
            prices[(others + 1) / 2 + ((others + 1) / 2 >= own_place)::integer]
            + prices[others / 2 + 1 + (others / 2 + 1 >= own_place)::integer]
        ) / 2 END AS reference,
        evidences[3 * cardinality(evidences) / 4 + 1] AS upper_quartile,
        CASE
            WHEN side <> 'sell' THEN CASE WHEN scu_buy IS NULL THEN 'unknown' ELSE 'reported' END
            WHEN status_sell = 7 THEN 'full'
            WHEN status_sell BETWEEN 2 AND 6 AND scu_sell > 0 THEN 'reported'
            WHEN evidences IS NOT NULL THEN 'estimated'
            ELSE 'unknown'
        END AS basis,
        -- A subquery for each market is run once, and only if that market is asked for.
        extract(epoch FROM CASE market
            WHEN 'commodity' THEN (SELECT max(reported_at) FROM reports WHERE market = 'commodity')
            WHEN 'raw ore' THEN (SELECT max(reported_at) FROM reports WHERE market = 'raw ore')
            WHEN 'fuel' THEN (SELECT max(reported_at) FROM reports WHERE market = 'fuel')
            WHEN 'item' THEN (SELECT max(reported_at) FROM reports WHERE market = 'item')
            WHEN 'vehicle' THEN (SELECT max(reported_at) FROM reports WHERE market = 'vehicle')
            WHEN 'rental' THEN (SELECT max(reported_at) FROM reports WHERE market = 'rental')
        END - reported_at)::float8 / 86400 AS days_behind
    FROM compared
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
        WHEN NOT is_live THEN 'not live'
        WHEN side = 'sell' AND price > reference * 2.5 THEN 'suspect'
        WHEN side = 'buy' AND price * 2.5 < reference THEN 'suspect'
        WHEN offer.scu = 0 THEN CASE side WHEN 'buy' THEN 'sold out' ELSE 'full' END
        WHEN days_behind > CASE good_kind WHEN 'commodity' THEN 15 ELSE 60 END THEN 'stale'
    END AS left_out,
    offer.id AS price_id
FROM measured AS offer
JOIN station_terminals terminal ON terminal.id = terminal_id
LEFT JOIN station_space_stations station ON station.id = terminal.space_station_id
LEFT JOIN station_outposts outpost ON outpost.id = terminal.outpost_id
LEFT JOIN station_cities city ON city.id = terminal.city_id
LEFT JOIN station_pois poi ON poi.id = terminal.poi_id
LEFT JOIN station_commodities commodity ON good_kind = 'commodity' AND commodity.id = good_id
LEFT JOIN station_items item ON good_kind = 'item' AND item.id = good_id
LEFT JOIN station_vehicles vehicle ON good_kind = 'vehicle' AND vehicle.id = good_id
WHERE coalesce(commodity.retired_at, item.retired_at, vehicle.retired_at) IS NULL
