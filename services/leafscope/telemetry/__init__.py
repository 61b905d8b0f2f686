"""What a server tells its operators: metrics, logs and traces. Nothing goes elsewhere."""
