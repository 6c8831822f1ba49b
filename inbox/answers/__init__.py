"""What customers are shown of the AI's answers, whatever their channel."""
