-- Warm devices in the café
SELECT deviceId, AVG(temp) AS avg_temp, COUNT(*)
FROM stream
WHERE temp > 25.5 AND site = 'café'
GROUP BY deviceId, TumblingWindow('5s')
WITH (TIMESTAMP='ts', TIMEUNIT='ms', MAXOUTOFORDERNESS='2s', ALLOWEDLATENESS='1s', IDLETIMEOUT='5s')
