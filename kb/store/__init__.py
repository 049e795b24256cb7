"""A library in Neo4j: its knowledge, its photos and the user's word on them.

Every transaction that writes starts with `meta.lock`, so writers take turns and cannot deadlock.
"""
