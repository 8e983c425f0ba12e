"""What the editor asks of the engine. `editing` lists the requests."""
