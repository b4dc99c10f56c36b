"""dlt, merging each endpoint by id. It resolves no references and checks nothing."""

import os

import dlt

from benchmarks.peers import replies

pipeline = dlt.pipeline(
    "uex", destination=dlt.destinations.postgres(os.environ["DATABASE_URL"]), dataset_name="uex"
)
resources = [
    dlt.resource([records], name=endpoint, primary_key="id", write_disposition="merge")
    for endpoint, records in replies()
]
pipeline.run(resources, loader_file_format="csv")  # By COPY: its fastest way into PostgreSQL.
