"""Reading a charter: its entries, their statuses and the links between them."""
