"""What the owner of a site is to a company, after Chung's Business Stakeholder Analyzer."""
