SELECT name, COUNT(*), SUM(dur), MIN(dur), MAX(dur) FROM slice GROUP BY name;
