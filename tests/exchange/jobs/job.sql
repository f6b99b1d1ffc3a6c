-- A small script that counts. Each piece of a snippet is pasted under its heading.
-- It has one task more than the topic has partitions, and a zone that is not UTC, which the lines must see to.
SET 'parallelism.default' = '4';
SET 'table.local-time-zone' = 'America/St_Johns';
-- Before CREATE TABLE:
CREATE TABLE orders (
  `key` STRING, till STRING, iso STRING, `local` STRING, id BIGINT, ms BIGINT, micros BIGINT, seconds DOUBLE, ok BOOLEAN,
-- In CREATE TABLE, after the columns and in place of its WATERMARK:
) WITH (
-- At the start of its WITH:
  'connector' = 'kafka',
  'topic' = 'TOPIC',
  'properties.bootstrap.servers' = 'BROKER',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);
-- After CREATE TABLE:
SELECT `key`, COUNT(*) AS `count`,
-- In the query, in place of the bounds that it selects:
  window_start, window_end -- replaced
-- In the query, in place of its FROM:
GROUP BY `key`, window_start, window_end;
