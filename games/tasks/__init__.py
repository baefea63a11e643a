"""Work that runs outside a request: the job queue, deadlines and outgoing mail."""
