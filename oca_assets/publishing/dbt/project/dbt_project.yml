name: openalex
profile: openalex

flags:
  send_anonymous_usage_stats: false

models:
  openalex:
    # Tables, so that the database can be read without the home.
    +materialized: table
    +persist_docs:
      relation: true
