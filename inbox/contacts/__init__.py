"""Who a customer is: their ids on each channel, and their phone number."""
