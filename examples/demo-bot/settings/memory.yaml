short_term_limit: 30
