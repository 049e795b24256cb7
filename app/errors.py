"""The errors that petrilens raises. Each message is one line that names the cause and the fix."""


class PetrilensError(Exception):
    """The root of every error that a user can act on."""


class UsageError(PetrilensError):
    """The request itself is malformed: a bad query, or options that exclude each other."""


class DownloadError(PetrilensError):
    """The server or the model could not be fetched."""


class DatabaseError(PetrilensError):
    """Neo4j is unreachable, refused the login, or rejected a statement."""


class DamagedStoreError(DatabaseError):
    """The files of the managed Neo4j's store cannot be read."""


class UnreadablePhotoError(PetrilensError):
    """One file cannot be used as a photo. The message is the reason, without the path."""


class DatasetError(PetrilensError):
    """A labelled dataset is malformed."""


class KnowledgeError(PetrilensError):
    """A knowledge file or a change to the knowledge is malformed."""
