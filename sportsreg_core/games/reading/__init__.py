"""Reads whatever files people have into a League. read.py runs these steps in order:

files, headers   bytes -> a Table of text                  (limits)
columns          headers -> roles, such as home_score      (layouts, from data/layouts/)
parts            roles -> a Part: a row a sighting of a game  (cells, dates, names, market, stats)
seasons          one season label across the files
matching, signs  sightings -> games, and which way each spread points
merge, playoffs  games -> a League
"""
