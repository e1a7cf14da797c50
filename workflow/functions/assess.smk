# The inputs, params and resources of the assessments' rules.

from simgood.assessment.folder import TABLES as ASSESSMENT_TABLES


def assessment_of(wildcards):
    return plan.assessments[wildcards.assessment]


def assessment_files(wildcards):
    return assessment_of(wildcards).files


def assessment_candidates(wildcards):
    return assessment_of(wildcards).stored


def assessment_checksums(wildcards):
    return list(assessment_of(wildcards).checksums.values())


def assessment_options(wildcards):
    return argument(assessment_of(wildcards).entry.as_in_config)


def assessment_memory(wildcards, attempt):
    jobs = assessment_of(wildcards).jobs.values()
    entries = sum({job.input: job.entries for job in jobs if job.input}.values())
    return cost.candidate_megabytes(entries // 2, attempt)


def assessment_minutes(wildcards, attempt):
    return cost.assessment_minutes(attempt)


def candidate_of(wildcards):
    return assessment_of(wildcards).jobs[wildcards.candidate]


def candidate_files(wildcards):
    return candidate_of(wildcards).entry.files


def candidate_input(wildcards):
    return candidate_of(wildcards).input


def candidate_options(wildcards):
    return argument(candidate_of(wildcards).settings)


def candidate_checksums(wildcards):
    return [assessment_of(wildcards).checksums[file] for file in candidate_files(wildcards)]


def candidate_code(wildcards):
    return code_hash("candidate", user_codes=candidate_of(wildcards).entry.user_codes)


def candidate_memory(wildcards, attempt):
    return cost.candidate_megabytes(candidate_of(wildcards).entries, attempt)


def candidate_minutes(wildcards, attempt):
    job = candidate_of(wildcards)
    return cost.candidate_minutes(job.entries, job.programs, attempt)


def candidate_sources(wildcards):
    return candidate_files(wildcards) + users_sources(candidate_of(wildcards).entry.user_codes)


def assessment_sources(wildcards):
    return assessment_files(wildcards) + users_sources(assessment_of(wildcards).user_codes)
