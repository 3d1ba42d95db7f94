-- The count and total of each name in an rpd database. It groups by id and joins last, which is the fastest way.
SELECT string, n, total FROM rocpd_string JOIN (
    SELECT iif(apiName_id = (SELECT id FROM rocpd_string WHERE string = 'UserMarker'), args_id, apiName_id) AS name,
           count(*) AS n, sum("end" - start) AS total
    FROM rocpd_api GROUP BY name
    UNION ALL
    SELECT description_id, count(*), sum("end" - start) FROM rocpd_op GROUP BY description_id
) ON id = name;
