-- One row for each pair of the `items`. VOSviewer's links have no direction and no loops.
WITH directions AS (
    SELECT one.id AS one_id, two.id AS other_id, sum(strength)::BIGINT AS strength
    FROM {{ pairs }} AS pairs
    JOIN {{ items }} AS one ON one.item = pairs.item
    JOIN {{ items }} AS two ON two.item = pairs.other
    WHERE one.id <> two.id
    GROUP BY ALL
)
SELECT least(one_id, other_id) AS source_id, greatest(one_id, other_id) AS target_id,
    {% if is_directed %} sum {% else %} max {% endif %}(strength)::BIGINT AS strength
FROM directions
GROUP BY ALL
