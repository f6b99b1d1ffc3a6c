"""Runs each folder's job.py on its batches, all in one Spark on loopback."""
import os
import runpy
import sys

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["PYSPARK_SUBMIT_ARGS"] = (
    "--master local[1] --driver-java-options -XX:TieredStopAtLevel=1 --conf spark.driver.bindAddress=127.0.0.1 "
    "--conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=1 pyspark-shell"
)
for folder in sys.argv[1:]:
    sys.argv = ["job.py", f"{folder}/batches"]
    runpy.run_path(f"{folder}/job.py")
