"""What people do in Discord, a file for each feature, with its commands and controls.

A new feature is a file here, and a line in `app/registration.py`.
"""
