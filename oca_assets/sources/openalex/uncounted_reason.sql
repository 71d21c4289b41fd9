{# The first reason why a work of the scan is not countable, if it is not. #}
CASE
    WHEN {{ is_countable }} THEN NULL
    WHEN is_paratext THEN 'paratext'
    WHEN is_xpac THEN 'expansion_pack'
    WHEN {{ counts_unless_retracted }} THEN 'retracted'
    ELSE 'type'
END
