"""Getting each conversation to the right person in time: teams, rules and response targets."""
