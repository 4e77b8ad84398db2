"""The science of Fieldfare, as a library that needs no database."""
