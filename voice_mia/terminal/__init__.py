"""What is shown: JSON Lines, plain lines, or the scoreboard."""
