-- Replace this with your own job. It runs again as you type.

CREATE TABLE clicks (
  id STRING,
  page STRING,
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
);

SELECT window_end, page, COUNT(*) AS clicks
FROM TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, page;
