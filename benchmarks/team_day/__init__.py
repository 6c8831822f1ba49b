"""A team works through a day's handoffs while every process is killed, and is then audited."""
