{# Whether a correction undoes a row of `claims`. #}
    EXISTS (
        FROM {{ decided }} AS entry
        WHERE action = 'unlink' AND number = work_number AND entry.article_id = claims.article_id
    ) AS is_unlinked
