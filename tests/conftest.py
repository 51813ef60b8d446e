import os
import tempfile

# A model that the developer has trained must not decide anything here.
os.environ["SMARTCAS_HOME"] = tempfile.mkdtemp()
