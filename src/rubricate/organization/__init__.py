"""How an essay's argument is built, and how well."""
