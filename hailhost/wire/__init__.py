"""What passes between processes: framing, messages, and the socket or pipe that carries them."""
