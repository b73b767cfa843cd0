"""The client's side of each way into Sayso."""
